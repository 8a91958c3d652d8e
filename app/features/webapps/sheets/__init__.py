"""Reads CSV files and Excel workbooks."""
