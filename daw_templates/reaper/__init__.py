"""The REAPER template: a panel, one-key actions and a track template, for stock REAPER 6 and 7."""
