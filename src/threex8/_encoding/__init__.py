"""The action numbers, observations and rewards that every interface for learners shares."""
