"""The rules of a game that the user gives as a PettingZoo environment."""
