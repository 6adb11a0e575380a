"""The forms that a packet is labelled on: a web page, spreadsheets and Label Studio."""
