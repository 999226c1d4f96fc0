"""Random house rules and random play, for the strategies, the verifier and the tests."""
