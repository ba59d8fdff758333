"""The numbers behind the model of limits and series. This is trusted for `refuted` and `undefined`."""
