"""The hall's board: every table of a club night on one page. It knows nothing of Redis, and trusts no report."""
