"""The fuzz branch: mutate answers of known truth, and see what each verifier pays for."""
