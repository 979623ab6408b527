name: Features on an Android emulator
on: [push, pull_request]

jobs:
  features:
    runs-on: ubuntu-latest
    timeout-minutes: 45 # the emulator's step can hang after the tests have ended
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false # or it runs the pnpm or Yarn that your package.json names
      # Set this repository variable to gherkin2ltl's git URL (git+https://…) or to a wheel's path.
      - run: pip install "${GHERKIN2LTL:?set the repository variable GHERKIN2LTL}"
        env:
          GHERKIN2LTL: ${{ vars.GHERKIN2LTL }}
      - run: gherkin2ltl check
      - name: Start Appium
        run: |
          npm install --global appium@3.9.0
          appium driver install uiautomator2@8.7.0
          appium --address 127.0.0.1 --allow-insecure uiautomator2:adb_shell > appium.log 2>&1 &
      - name: Let the emulator use KVM
        run: sudo chmod 666 /dev/kvm
      # Build your APK here, and name it as `app` in pyproject.toml.
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 34
          arch: x86_64
          target: google_apis
          profile: pixel_6 # the screen that your witnesses were made on; with none it is 320 by 640
          script: behave -D report=report.html -D junit=junit.xml
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: android-report
          path: |
            report.html
            junit.xml
            appium.log
