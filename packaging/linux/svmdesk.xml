<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-svmdesk">
    <comment>svmdesk project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="svmdesk"/>
    <glob pattern="*.svmdesk"/>
  </mime-type>
</mime-info>
