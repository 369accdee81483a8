-- The controls' values, as text; "" is not given. They are saved with the project, so that one song's key never
-- binds another. Those of the owner "setup" belong to the machine.
local settings = {}

local SECTION = "motifbridge"
local DEFAULTS = { ["common.takes"] = "4", ["panel.context"] = "1", ["panel.key snap"] = "1" }

-- REAPER's settings file keeps only plain ASCII safely.
local function escaped(text)
  return (text:gsub("[^%w.-]", function(character) return ("%%%02x"):format(character:byte()) end))
end

local function unescaped(text)
  return (text:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
end

function settings.get(owner, name)
  local key = owner .. "." .. name
  local saved = owner == "setup" and reaper.GetExtState(SECTION, escaped(key))
    or select(2, reaper.GetProjExtState(0, SECTION, escaped(key)))
  return saved ~= "" and unescaped(saved) or DEFAULTS[key] or ""
end

function settings.set(owner, name, text)
  local key = escaped(owner .. "." .. name)
  if owner == "setup" then
    reaper.SetExtState(SECTION, key, escaped(text), true)
  else
    reaper.SetProjExtState(0, SECTION, key, escaped(text))
  end
end

function settings.is_changed(owner, name)
  return settings.get(owner, name) ~= (DEFAULTS[owner .. "." .. name] or "")
end

function settings.is_on(owner, name)
  return settings.get(owner, name) == "1"
end

return settings
