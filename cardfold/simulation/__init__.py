"""Playing many deals, on a kernel or on the plain rules, and summing them up."""
