"""Listening on a socket, and the NDN applications that connect to one."""
