"""Reaches goals on numbers, after Collider (Jensen, Prasad and Møller, 2013), with summaries inferred from screens."""
