-- Opens the window, and runs until it is closed.
local actions = require("actions")
local installed = require("installed")
local settings = require("settings")
local view = require("view")
local app = require("app").new()

local CLOSED, ENTER, SPACE, LEFT, RIGHT = -1, 13, 32, 0x6C656674, 0x72676874
local KEYS = { [ENTER] = "generate", [LEFT] = "previous take", [RIGHT] = "next take" }
local CONTROL_Y, CONTROL_Z, SHIFT = 25, 26, 8
local PLAY_OR_STOP, UNDO, REDO = 40044, 40029, 40030
local PASSED_ON = { [SPACE] = PLAY_OR_STOP, [CONTROL_Z] = UNDO, [CONTROL_Y] = REDO }
local FIRST_SIZE = "420 560" -- in points
local FAREWELL_SECONDS = 2

local function remember(name, text)
  if text ~= settings.get("setup", name) then settings.set("setup", name, text) end
end

local function remember_window()
  local dock, scale = math.floor(gfx.dock(-1)), math.max(gfx.ext_retina, 1)
  remember("dock", tostring(dock))
  if dock & 1 == 0 then remember("size", ("%.0f %.0f"):format(gfx.w / scale, gfx.h / scale)) end
end

-- Only macOS takes the size in points. Elsewhere the scale is known once the window is open, so it is opened again.
local function open_window()
  local width, height = (settings.get("setup", "size") .. " " .. FIRST_SIZE):match("(%d+) (%d+)")
  local function open(scale)
    gfx.ext_retina = 1
    gfx.init("Motifbridge", width * scale // 1, height * scale // 1, tonumber(settings.get("setup", "dock")) or 0)
  end
  open(1)
  local scale = gfx.ext_retina
  if scale > 1 and not reaper.GetOS():find("OS") then
    gfx.quit()
    open(scale)
  end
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
  if key == CONTROL_Z and math.floor(gfx.mouse_cap) & SHIFT ~= 0 then key = CONTROL_Y end
  if PASSED_ON[key] then reaper.Main_OnCommand(PASSED_ON[key], 0) end
  app:tick()
  app:try(view.draw, app)
  remember_window()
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
open_window()
tick()

return true
