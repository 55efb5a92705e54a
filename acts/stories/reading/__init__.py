"""Reads other sites' threads into plain records. Nothing here touches the site's database."""
