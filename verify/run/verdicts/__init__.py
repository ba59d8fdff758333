"""Trusted: these files alone call a claim `proved`."""
