"""From tokens and templates to rows of weights."""
