"""Spreadsheets: CSV, TSV and XLSX, as a list of games or as scoresheets."""
