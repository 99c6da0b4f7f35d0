#!/bin/sh
# Plugins from another Qt installation would not load into the bundled Qt.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
exec "$$(dirname "$$0")/$python" -I -B -m svmdesk "$$@"
