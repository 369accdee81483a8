"""The device's ES5 sources, which build.py joins into one script."""
