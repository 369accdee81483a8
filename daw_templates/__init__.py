"""What runs inside the DAWs. Each template's `build.files(port)` gives the files to install."""
