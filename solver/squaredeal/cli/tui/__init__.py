"""The games' screens. The rules are in `squaredeal.game`."""
