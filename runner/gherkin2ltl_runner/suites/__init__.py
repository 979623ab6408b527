"""Makes a regression suite for an app with no spec: it explores the app, then reduces what that gives."""
