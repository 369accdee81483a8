-- Opens the window, and runs until it is closed.
local actions = require("actions")
local installed = require("installed")
local settings = require("settings")
local view = require("view")
local app = require("app").new()

local CLOSED, ENTER, SPACE, LEFT, RIGHT = -1, 13, 32, 0x6C656674, 0x72676874
local KEYS = { [ENTER] = "generate", [LEFT] = "previous take", [RIGHT] = "next take" }
local PLAY_OR_STOP = 40044
local FAREWELL_SECONDS = 2

local function remember_dock()
  local dock = ("%d"):format(gfx.dock(-1))
  if dock ~= settings.get("setup", "dock") then settings.set("setup", "dock", dock) end
end

-- A loop left playing would have no controls, so the script stays until the server has heard /stop.
local function leave(deadline)
  app:tick()
  if (app.live.loop or app.live.responding) and app.now < deadline then
    reaper.defer(function() leave(deadline) end)
  end
end

local function tick()
  local key = gfx.getchar()
  if key == CLOSED then
    if app.live.loop or app.live.responding then app:run("stop") end
    return leave(app.now + FAREWELL_SECONDS)
  end
  if KEYS[key] then app:run(KEYS[key]) end
  if key == SPACE then reaper.Main_OnCommand(PLAY_OR_STOP, 0) end
  app:tick()
  app:try(view.draw, app)
  remember_dock()
  gfx.update()
  reaper.defer(tick)
end

if reaper.set_action_options then reaper.set_action_options(1) end -- running it again closes it, with no dialog
reaper.atexit(function()
  actions.close()
  app:close()
  gfx.quit()
end)
actions.open(installed.actions)
gfx.ext_retina = 1
gfx.init("Motifbridge", 420, 820, tonumber(settings.get("setup", "dock")) or 0)
tick()

return true
