"""One service for each user serves a Host over a private local socket."""
