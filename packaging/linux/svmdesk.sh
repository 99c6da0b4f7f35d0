#!/bin/sh
# Another Qt's plugins would not load into the bundled one.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
exec /$python -I -B -m svmdesk "$$@"
