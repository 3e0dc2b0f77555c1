"""Series models as the app and the commands use them: files in, results and their views out."""
