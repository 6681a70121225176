"""The torch networks. A plain install never imports this package."""
