"""What frontends and bots need on top of the rules: views, events, history and sampling."""
