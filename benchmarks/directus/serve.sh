#!/bin/bash
# serve.sh PORT DIR: Directus's Data Studio (Vue) at http://127.0.0.1:PORT/admin/ . It is ready when DIR/reset exists.
set -euo pipefail
PORT=$1; mkdir -p "$2"; DIR=$(cd "$2" && pwd); VERSION=11.17.4; CACHE=$(dirname "$DIR")/cache
APP=$CACHE/directus-$VERSION; MODULES=$APP/node_modules; SEED=$APP/seed.db; PYTHON=$(python3 -c 'import os, sys; print(os.path.realpath(sys.executable))')
[ -x $CACHE/node22/bin/node ] || micromamba create -q -y -p $CACHE/node22 -c conda-forge nodejs=22
export PATH=$CACHE/node22/bin:$PATH
[ -d $MODULES/directus ] || npm install --silent --ignore-scripts --no-audit --no-fund --prefix $APP directus@$VERSION
[ -f $MODULES/sqlite3/build/Release/node_sqlite3.node ] || (cd $MODULES/sqlite3 && npx --no-install node-gyp rebuild --nodedir=$CACHE/node22 --sqlite=/usr)
# isolated-vm only runs users' scripts (flows, extensions). It is left unbuilt, so none can run.
[ -f $MODULES/isolated-vm/out/isolated_vm.js ] || { mkdir -p $MODULES/isolated-vm/out; echo 'exports.ivm = {};' > $MODULES/isolated-vm/out/isolated_vm.js; }
cd "$DIR"; rm -rf reset state.json live.db* uploads extensions home; mkdir home uploads extensions
# Directus has no switch for flows, the marketplace, deployments, imports from a URL or the owner's registration, so these answer 403.
cat > guard.cjs <<'JS'
const http = require("http"), net = require("net"), emit = http.Server.prototype.emit;
const isOff = ({ method, url }) => /^\/(extensions\/registry|files\/import|settings\/owner|flows\/trigger)/.test(url)
  || (method !== "GET" && /^\/(flows|operations|deployments|extensions)/.test(url));
http.Server.prototype.emit = function (event, request, response) {
  if (event !== "request" || !isOff(request)) return emit.apply(this, arguments);
  response.writeHead(403, { "content-type": "application/json" }).end('{"errors":[{"message":"Turned off.","extensions":{"code":"FORBIDDEN"}}]}');
  return true;
};
// On import, pm2 looks for a socket file in this HOME. Every other connection is refused.
const connect = net.Socket.prototype.connect;
net.Socket.prototype.connect = function (target) {
  if (typeof target === "string" && target.startsWith(process.env.HOME + "/")) return connect.apply(this, arguments);
  process.nextTick(() => this.destroy(new Error("Calling out is turned off."))); return this;
};
JS
DIRECTUS=(env -i HOME="$DIR/home" PATH=$CACHE/node22/bin NODE_ENV=production NODE_COMPILE_CACHE=$APP/compiled HOST=127.0.0.1 PORT="$PORT" PUBLIC_URL="http://127.0.0.1:$PORT"
  DB_CLIENT=sqlite3 DB_FILENAME="$DIR/live.db" SECRET=only-for-tests-on-loopback-0123456789 TEMP_PATH="$DIR/home/tmp" PACKAGE_FILE_LOCATION=$APP LOG_LEVEL=warn
  ADMIN_EMAIL=admin@example.com ADMIN_PASSWORD=bookshop-demo ADMIN_TOKEN=seed-token PROJECT_NAME=Bookshop ACCEPT_TERMS=true
  TELEMETRY=false AI_ENABLED=false MCP_ENABLED=false PRESSURE_LIMITER_ENABLED=false EMAIL_SENDMAIL_PATH=/bin/true EMAIL_VERIFY_SETUP=false
  SESSION_COOKIE_TTL=7d SESSION_REFRESH_GRACE_PERIOD=7d
  "CONTENT_SECURITY_POLICY_DIRECTIVES__CONNECT_SRC=array:'self','self','self'" "CONTENT_SECURITY_POLICY_DIRECTIVES__IMG_SRC=array:'self',data:,blob:,'self','self'"
  node --require ./guard.cjs $MODULES/@directus/api/dist/cli/run.js)  # not directus/cli.js, which checks for updates
if [ -f $SEED ]; then cp $SEED live.db; else "${DIRECTUS[@]}" bootstrap; fi
"$PYTHON" - "$PORT" $SEED $$ <<'PY' &
import json, os, shutil, sqlite3, sys, time, urllib.request
port, seed, server = sys.argv[1:]
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
def call(path, body=None, method=None):
    headers = {"Authorization": "Bearer seed-token", "Content-Type": "application/json"}
    return opener.open(urllib.request.Request(f"http://127.0.0.1:{port}{path}", body and json.dumps(body).encode(), headers, method=method))
while True:
    os.kill(int(server), 0)
    try: call("/server/ping"); break
    except OSError: time.sleep(0.3)
if not os.path.exists(seed):
    def field(name, kind="string", interface="input", **meta): return {"field": name, "type": kind, "meta": {"interface": interface, **meta}, "schema": {}}
    key = {"field": "id", "type": "integer", "meta": {"hidden": True}, "schema": {"is_primary_key": True, "has_auto_increment": True}}
    choices = {"choices": [{"text": text, "value": text} for text in ("Fiction", "History", "Science")]}
    tables = {
        "authors": ([field("name", required=True), field("country")], [("Jane Austen", "England"), ("Charles Darwin", "England"), ("Mary Shelley", "England"), ("Jules Verne", "France")]),
        "books": ([field("title", required=True), field("genre", interface="select-dropdown", options=choices), field("price", "integer"), field("stock", "integer")],
                  [("Emma", "Fiction", 12, 4), ("Frankenstein", "Fiction", 9, 7), ("On the Origin of Species", "Science", 21, 2), ("The Histories", "History", 18, 5), ("Dracula", "Fiction", 11, 0)]),
        "suppliers": ([field("company", required=True), field("city")], [("Inkwell Press", "Leeds"), ("Paper Mill", "Ghent"), ("Old Quill", "Porto")])}
    for name, (fields, rows) in tables.items():
        names = [f["field"] for f in fields]
        call("/collections", {"collection": name, "schema": {}, "meta": {"display_template": "{{%s}}" % names[0]}, "fields": [key, *fields]})
        call(f"/items/{name}", [dict(zip(names, row)) for row in rows])
    role = json.load(call("/roles", {"name": "Editor"}))["data"]["id"]
    call("/users", [{"first_name": a, "last_name": b, "email": f"{a.lower()}@example.com", "role": role} for a, b in (("Grace", "Hopper"), ("Alan", "Turing"))])
    call("/folders", {"name": "Covers"}); call("/dashboards", [{"name": "Sales", "note": "Monthly takings"}, {"name": "Returns", "note": "Damaged copies"}])
    with sqlite3.connect("live.db", timeout=20) as db: db.execute("update directus_settings set project_owner = 'admin@example.com', project_usage = 'personal'")
    sqlite3.connect("live.db").backup(sqlite3.connect("seed.db")); shutil.copy("seed.db", seed)
cookie = call("/auth/login", {"email": "admin@example.com", "password": "bookshop-demo", "mode": "session"}).headers["Set-Cookie"]
name, value = cookie.split(";")[0].split("=", 1)
json.dump({"cookies": [{"name": name, "value": value, "domain": "127.0.0.1", "path": "/", "expires": -1, "httpOnly": True, "secure": False, "sameSite": "Lax"}], "origins": []}, open("state.json", "w"))
sqlite3.connect("live.db").backup(sqlite3.connect("seed.db"))
open("reset.new", "w").write(f"""#!/bin/sh
cd "$(dirname "$0")" && {sys.executable} -S -c 'import sqlite3; sqlite3.connect("seed.db").backup(sqlite3.connect("live.db", timeout=20))' &&
exec curl -fsS --noproxy '*' -o /dev/null -X POST -H 'Authorization: Bearer seed-token' 'http://127.0.0.1:{port}/utils/cache/clear?system'
""")
os.chmod("reset.new", 0o755); os.rename("reset.new", "reset")
PY
exec "${DIRECTUS[@]}" start
