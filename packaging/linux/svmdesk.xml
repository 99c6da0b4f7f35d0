<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-svmdesk">
    <comment>svmdesk project</comment>
    <sub-class-of type="application/zip"/>
    <icon name="svmdesk"/>
    <glob pattern="*.svmdesk"/>
  </mime-type>
  <!-- Tables that shared-mime-info does not know, or not in every version. -->
  <mime-type type="text/x-arff">
    <comment>Weka data set</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.arff"/>
  </mime-type>
  <mime-type type="text/x-orange-tab">
    <comment>Orange data table</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.tab"/>
  </mime-type>
  <mime-type type="application/x-matlab-data">
    <comment>MATLAB data</comment>
    <glob pattern="*.mat"/>
  </mime-type>
  <mime-type type="application/vnd.apache.parquet">
    <comment>Parquet table</comment>
    <glob pattern="*.parquet"/>
  </mime-type>
  <mime-type type="application/x-stata-dta">
    <comment>Stata data set</comment>
    <glob pattern="*.dta"/>
  </mime-type>
</mime-info>
