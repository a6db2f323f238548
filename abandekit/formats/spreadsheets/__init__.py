"""Spreadsheets: CSV, TSV, XLSX and ODS, as a list of games or as scoresheets."""
