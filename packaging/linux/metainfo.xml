<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.svmdesk.svmdesk</id>
  <name>svmdesk</name>
  <summary>$summary</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Open a table or place points by hand, and svmdesk finds their exact support vector machine,
      linear or with a kernel, and draws its boundary, margin and support vectors. It tells classes
      apart, predicts numbers and finds unusual rows. It evaluates models by cross-validation, scores
      new data, presents lectures, and writes and marks exercises.
    </p>
  </description>
  <launchable type="desktop-id">svmdesk.desktop</launchable>
  <provides>
    <binary>svmdesk</binary>
    <mediatype>application/x-svmdesk</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$date"/>
  </releases>
</component>
