"""The blocking API. All but `_io` is generated from `tenure.aio`."""
