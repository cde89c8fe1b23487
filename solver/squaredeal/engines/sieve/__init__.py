"""The engine that counts by inclusion-exclusion, without listing."""
