"""The measurements. Each takes a Session, checks the verdicts, and yields Figures."""
