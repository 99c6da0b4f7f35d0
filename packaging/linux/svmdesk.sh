#!/bin/sh
# Plugins from another Qt installation would not load into the bundled Qt.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
exec /$python -I -B -m svmdesk "$$@"
