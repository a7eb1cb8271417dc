"""Call a user's reward function in workers that can be killed."""
