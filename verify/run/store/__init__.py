"""What is kept between runs: results in the cache, which is trusted, and certificates in locks, which are not."""
