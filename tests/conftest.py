import os

from hypothesis import HealthCheck, settings

# Seeded and quick by default. HYPOTHESIS_PROFILE=thorough tries many new examples instead.
_ALWAYS = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", derandomize=True, max_examples=60, **_ALWAYS)
settings.register_profile("thorough", derandomize=False, max_examples=2000, **_ALWAYS)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
