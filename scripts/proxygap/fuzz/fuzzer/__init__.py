"""`proxygap fuzz`: find the bugs in a user's reward, from their own golds."""
