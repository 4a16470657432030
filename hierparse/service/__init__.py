"""`hierparse serve`: UDPipe's protocol, a JSON endpoint, and a page to try them on."""
