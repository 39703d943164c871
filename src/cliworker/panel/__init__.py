"""The panel, and the web server that shows any plugin's panels in a browser."""
