"""What frontends and bots need on top of the rules: events, histories, plans and sampling."""
