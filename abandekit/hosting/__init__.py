"""The workbench on a static web host: the bundle, and what runs of it in the browser under Pyodide."""
