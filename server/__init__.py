"""The referee, storage, the web server and the command line."""
