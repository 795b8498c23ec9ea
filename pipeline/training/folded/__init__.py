"""Features that training uses, and that then fold into plain n-gram keys."""
