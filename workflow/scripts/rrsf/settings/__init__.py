"""The whole configuration: cohorts, the studies of every method, and the leaderboard."""
