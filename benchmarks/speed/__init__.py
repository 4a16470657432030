"""hierparse and its peers, side by side. docs/speed.md says how to install the peers."""
