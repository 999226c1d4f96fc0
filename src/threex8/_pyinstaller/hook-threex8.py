"""What a frozen application needs besides the modules that it imports."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("threex8")  # the network's weights, the JSON Schema and the HTML page
