# Turns names, numbers and a run's summary into terminal text, Markdown, JSON and CSV.
nxp_library(nxp_text PUBLIC nxp_analysis)
